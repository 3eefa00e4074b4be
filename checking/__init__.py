"""Work on finished packs: checking them, and drawing the contact sheet and the gallery."""
