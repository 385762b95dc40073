# warplab for macOS and Windows, or wherever you would rather not install it. See docs/install.md.
FROM debian:12-slim AS build
COPY . /source
RUN /source/scripts/wheel --native

FROM debian:12-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates g++ git python3-venv \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /source/dist /opt/wheel
RUN python3 -m venv /opt/warplab \
    && /opt/warplab/bin/pip install --no-cache-dir /opt/wheel/warplab-*.whl \
    && ln -s /opt/warplab/bin/warplab /usr/local/bin/warplab \
    && useradd --create-home --shell /bin/bash student \
    && install -d -o student -g student /labs
ENV LANG=C.UTF-8
USER student
WORKDIR /labs
CMD ["bash"]
