"""Starts Alignment Explorer: the window, or a command."""

from explorer.__main__ import main

if __name__ == "__main__":
    main()
