"""What spells are: their tables, who knows them, their cost and what they leave on a sheet."""
