"""The cross-encoder, and the judges that weigh what it reads."""
