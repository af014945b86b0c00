# `make package` sets the variables. Paths are from the top of the repository.
name: robothand
version: ${VERSION}
release: "1"
arch: ${ARCH}
section: devel
priority: optional
maintainer: ${MAINTAINER}
description: |-
  stylus robot that taps a real phone and keeps true receipts
  Drives a stylus robot while a camera watches, and serves REST, MCP and MQTT.
  Includes the board's firmware, and a virtual bench that needs no hardware.
depends:
  - ${LIBRARIES}
  - adduser
  - tesseract-ocr-eng
recommends:
  - avrdude
contents:
  - {src: bin/package/robothand, dst: /usr/bin/robothand}
  - {src: bin/robothand-uno.hex, dst: /usr/share/robothand/robothand-uno.hex}
  - {src: packaging/robothand.yaml, dst: /etc/robothand/robothand.yaml, type: config|noreplace}
  - {src: packaging/systemd, dst: /lib/systemd/system, type: tree}
  - {src: packaging/70-robothand.rules, dst: /lib/udev/rules.d/70-robothand.rules}
  - {src: README.md, dst: /usr/share/doc/robothand/README.md}
  - {src: docs, dst: /usr/share/doc/robothand/docs, type: tree}
  - {src: configs/*.yaml, dst: /usr/share/doc/robothand/configs/}
  - {src: configs/mosquitto.conf, dst: /usr/share/doc/robothand/configs/mosquitto.conf}
  - {src: configs/phones, dst: /usr/share/doc/robothand/configs/phones, type: tree}
scripts:
  postinstall: packaging/debian/postinst
  preremove: packaging/debian/prerm
  postremove: packaging/debian/postrm
deb:
  compression: xz
