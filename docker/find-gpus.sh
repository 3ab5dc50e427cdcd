#!/usr/bin/env bash
# Tells Spark which GPUs this container has.
exec python3 -c '
import json, torch
print(json.dumps({"name": "gpu", "addresses": [str(n) for n in range(torch.cuda.device_count())]}))'
