"""Topics that the user names: checklists, templates and the model file."""
