ARG BUILD_IMAGE=rust:1.95-bookworm
# GitLab runs a job's script with the image's own sh and grep.
ARG RUNTIME_IMAGE=busybox:1.37-musl

FROM ${BUILD_IMAGE} AS build
# GitHub builds this in every job until there is a release. For an image to keep, pass `release`.
ARG PROFILE=quick
WORKDIR /src
COPY . .
RUN target="$(rustc --print host-tuple)" \
 && RUSTFLAGS="-C target-feature=+crt-static" cargo build --profile "$PROFILE" --locked --target "$target" \
 && cp "target/$target/$PROFILE/debrief" /debrief

FROM ${RUNTIME_IMAGE}
COPY --from=build /debrief /usr/local/bin/debrief
# No ENTRYPOINT, which would break GitLab jobs, and no USER, which would break GitHub's mounts.
CMD ["debrief"]
