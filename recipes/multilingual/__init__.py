"""What the multilingual model needs beside the English recipe."""
