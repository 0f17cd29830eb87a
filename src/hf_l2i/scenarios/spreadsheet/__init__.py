"""Base, scenario and difference as an Excel workbook with live formulas."""
