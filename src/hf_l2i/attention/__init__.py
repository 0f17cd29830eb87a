"""The head view of the CNRL paper's figure 2: which attention head looks at which word."""
