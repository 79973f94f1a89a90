"""Statement segmentation in German Easy Language."""
