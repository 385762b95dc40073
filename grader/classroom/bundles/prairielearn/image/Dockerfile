# PrairieLearn grades without a network, so warplab and the compiler must be in the image.
FROM debian:12-slim
COPY . /tmp/warplab
RUN sh /tmp/warplab/install.sh && rm -rf /tmp/warplab /var/lib/apt/lists/*
