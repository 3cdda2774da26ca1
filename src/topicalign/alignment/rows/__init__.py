"""What follows the parting of the text: finer rows, and what each document says on each row."""
