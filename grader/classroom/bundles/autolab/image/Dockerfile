# Tango's own image is Ubuntu 18.04, which is too old for warplab's wheel. This one takes only its autodriver, and has
# the users and folders that Tango expects.
ARG BASE=autograding_image
FROM ${BASE} AS tango

FROM debian:12-slim
COPY --from=tango /usr/bin/autodriver /usr/bin/autodriver
COPY . /tmp/warplab
RUN apt-get update && apt-get install --yes --no-install-recommends make procps \
  && sh /tmp/warplab/install.sh && rm -rf /tmp/warplab /var/lib/apt/lists/* \
  && chmod +s /usr/bin/autodriver && useradd autolab && useradd autograde \
  && install -d -o autolab -g autolab /home/autolab /home/output \
  && install -d -o autograde -g autograde /home/autograde
WORKDIR /home
