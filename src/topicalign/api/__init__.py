"""The public functions: each checks its options, calls the methods and wraps their result."""
