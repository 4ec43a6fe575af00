"""gRPC and websocket in front of one engine."""
