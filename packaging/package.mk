# The Debian package, for this machine's release and architecture. Paths are from the top of the repository.
NFPM_VERSION := 2.48.0
NFPM := bin/nfpm-$(NFPM_VERSION)
STAGE := bin/package
MAINTAINER ?= robothand <root@localhost>

.PHONY: package test-install

# dpkg-shlibdeps names the packages of the libraries that were linked. It runs only beside a debian/control.
package: bin/robothand-uno.hex $(NFPM)
	@scripts/need-packages $(BUILD_PACKAGES) dpkg-dev
	rm -rf $(STAGE) bin/robothand_*.deb
	mkdir -p $(STAGE)/debian
	touch $(STAGE)/debian/control
	go build -trimpath -buildvcs=true -ldflags=-s -o $(STAGE)/robothand ./cmd/robothand
	cd $(STAGE) && dpkg-shlibdeps robothand
	VERSION=$$($(STAGE)/robothand version | cut -d' ' -f2) ARCH=$$(dpkg --print-architecture) MAINTAINER='$(MAINTAINER)' \
		LIBRARIES=$$(sed -n 's/^shlibs:Depends=//p' $(STAGE)/debian/substvars) \
		$(NFPM) package --config packaging/nfpm.yaml --packager deb --target bin/

$(NFPM):
	GOBIN=$(CURDIR)/bin go install github.com/goreleaser/nfpm/v2/cmd/nfpm@v$(NFPM_VERSION)
	mv bin/nfpm $@

# It installs the package and purges it again, so it needs root, and a machine that is not using robothand.
test-install: package
	ROBOTHAND_DEB=$$(realpath bin/robothand_*.deb) go test -count 1 -timeout 30m -v -run Installed ./packaging
