"""What makes both models save, load and upload with their own code. These modules travel with a checkpoint too."""
