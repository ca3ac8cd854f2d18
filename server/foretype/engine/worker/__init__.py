"""The process that holds the model. Nothing outside it imports llama.cpp."""
