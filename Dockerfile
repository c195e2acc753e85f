FROM debian:bookworm-slim

WORKDIR /opt/duduclaw
COPY bin/setup bin/
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates python3 tini \
    && bin/setup --system \
    && rm -rf /var/lib/apt/lists/*

COPY . .
RUN PIP_NO_CACHE_DIR=1 bin/setup \
    && useradd --system --uid 900 --create-home --home-dir /var/lib/duduclaw duduclaw

USER duduclaw
WORKDIR /var/lib/duduclaw
ENV PATH=/opt/duduclaw/.venv/bin:$PATH DUDUCLAW_HOME=/var/lib/duduclaw/home LANG=C.UTF-8
VOLUME /var/lib/duduclaw
EXPOSE 8000
ENTRYPOINT ["tini", "--", "duduclaw"]
CMD ["serve", "--host", "0.0.0.0"]
