"""Our own alignment: match passages, group them, then learn each topic from its passages."""
