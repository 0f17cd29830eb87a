"""The bundled weights, their base encoders, and standalone checkpoints."""
