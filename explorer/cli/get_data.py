"""The command that downloads a public corpus or dictionary."""

from typing import Annotated

import typer

from explorer.cli.console import print_lines, report, with_progress
from explorer.project.network import downloads


def get_data(
    collection: Annotated[downloads.Collection, typer.Argument(metavar="tatoeba|europarl|wiktionary")],
    source: Annotated[str, typer.Argument(help="A language code, such as en.")],
    target: Annotated[str, typer.Argument(help="The other language's code.")],
    info: Annotated[
        bool, typer.Option("--info", help="Report the size and terms; download nothing.")
    ] = False,
) -> None:
    """Downloads a corpus or a dictionary, and prints its path."""
    download, offer = downloads.plan_download(collection, source, target), downloads.OFFERS[collection]
    report(f"{download.title}\nFrom: {download.address}\nLicence: {offer.licence}\nCredit: {offer.credit}")
    if info:
        report(f"Size: {with_progress(downloads.download_size(download))}")
        return
    path = with_progress(downloads.fetch(download))
    report(f"Size: {downloads.describe_size(path.stat().st_size)}")
    print_lines([str(path)])
