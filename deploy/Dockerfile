# From the project's root: docker build -f deploy/Dockerfile -t splatlight .
ARG BASE=debian:12-slim
ARG MICROMAMBA=mambaorg/micromamba:2

FROM $MICROMAMBA AS micromamba

FROM $BASE AS build
COPY --from=micromamba /bin/micromamba /usr/local/bin/
WORKDIR /source
COPY setup/install.sh setup/build.apt setup/
RUN bash -c 'set -e; source setup/install.sh; install_packages ca-certificates dpkg-dev file; \
    install_list build; fetch_denoiser; test -d "$denoiser"'
COPY . .
RUN ./run build && cpack --config build/CPackConfig.cmake -G DEB -B /package

FROM $BASE
RUN --mount=type=bind,from=build,source=/package,target=/package \
    apt-get update -qq \
    && apt-get install -y -qq --no-install-recommends ca-certificates openssl /package/*.deb \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o 10001 -g 10001 /credentials
COPY deploy/credentials.sh /usr/local/bin/splatlight-credentials
USER 10001:10001
# Off loopback the server will not start until it is given TLS and tokens, or --trusted-network.
ENV SPLATLIGHTD_LISTEN=0.0.0.0:50051 SPLATLIGHTD_HEALTH_LISTEN=127.0.0.1:50052
EXPOSE 50051
HEALTHCHECK --interval=10s --timeout=6s CMD ["splatlightd", "--check-health"]
ENTRYPOINT ["splatlightd"]
