"""The grid of `align`, `apply` and `review`: in a terminal, a page, a workbook and rows."""
