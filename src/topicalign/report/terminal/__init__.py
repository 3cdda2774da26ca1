"""Results as text for a terminal. Each module gives renderables, and prints nothing."""
