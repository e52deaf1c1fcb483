# The last stage of ../Dockerfile, around a binary that is already built.
FROM docker.io/library/busybox:1.37-musl
COPY debrief /usr/local/bin/debrief
COPY LICENSE THIRD-PARTY-NOTICES.txt /usr/share/doc/debrief/
CMD ["debrief"]
