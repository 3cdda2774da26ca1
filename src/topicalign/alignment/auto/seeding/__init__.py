"""Where topics start: from matches, from a checklist, or from a template."""
