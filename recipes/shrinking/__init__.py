"""The last stage: a smaller encoder learns to give what the finished one gives."""
