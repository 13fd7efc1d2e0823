"""Who gets which weight: embeddings, sparse codes, masks and capacity."""
