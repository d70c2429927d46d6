"""The model folder, its ONNX graph, and decoding."""
