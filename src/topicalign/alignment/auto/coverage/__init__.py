"""What each document covers, mentions and lacks, and how sure that is."""
