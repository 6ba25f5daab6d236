"""Reading typed names, values, gear and text as changes to a sheet."""
