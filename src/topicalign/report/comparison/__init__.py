"""Drawing a comparison: in a terminal, as a redline page and as a workbook."""
