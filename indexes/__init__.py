"""The knowledge base at rest: catalog, anchors, in-links, vectors and manifest."""
