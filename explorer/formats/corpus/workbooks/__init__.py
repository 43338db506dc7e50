"""Writes back a workbook by changing its XML, so that its macros, pictures and charts all stay."""
