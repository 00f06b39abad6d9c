logs: ${bucket}
replicas: ${replicas}
image: shop
