package main

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"

	"github.com/robothand/robothand/bounded"
	"github.com/robothand/robothand/configs"
)

// serverTLS is nil when the config has no certificate.
func serverTLS(files configs.TLS) (*tls.Config, error) {
	if files.Cert == "" {
		return nil, nil
	}
	cert, certErr := bounded.ReadFile(files.Cert, bounded.SmallFile)
	key, keyErr := bounded.ReadFile(files.Key, bounded.SmallFile)
	pair, err := tls.X509KeyPair(cert, key)
	if err := cmp.Or(certErr, keyErr, err); err != nil {
		return nil, fmt.Errorf("tls.cert and tls.key: %w; name a PEM certificate and its key", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}}, nil
}

// trustAuthority trusts the config's authority, and with none is nil, which trusts the system's.
func trustAuthority(files configs.TLS) (*tls.Config, error) {
	if files.CA == "" {
		return nil, nil
	}
	text, err := bounded.ReadFile(files.CA, bounded.SmallFile)
	pool := x509.NewCertPool()
	if err == nil && !pool.AppendCertsFromPEM(text) {
		err = errors.New("it holds no certificate")
	}
	if err != nil {
		return nil, fmt.Errorf("tls.ca: %w; name a PEM certificate", err)
	}
	return &tls.Config{RootCAs: pool}, nil
}

// trustOwn trusts the certificate of this machine's ledger, under its own name,
// because a client here dials an address that it need not list.
func trustOwn(certFile string) (*tls.Config, error) {
	if certFile == "" {
		return nil, nil
	}
	text, err := bounded.ReadFile(certFile, bounded.SmallFile)
	if err != nil {
		return nil, fmt.Errorf("tls.cert: %w", err)
	}
	var leaf *x509.Certificate
	for block, rest := pem.Decode(text); block != nil && leaf == nil; block, rest = pem.Decode(rest) {
		leaf, _ = x509.ParseCertificate(block.Bytes) // the file may hold the key too
	}
	trust := &tls.Config{RootCAs: x509.NewCertPool()}
	switch {
	case leaf != nil && len(leaf.DNSNames) > 0:
		trust.ServerName = leaf.DNSNames[0]
	case leaf != nil && len(leaf.IPAddresses) > 0:
		trust.ServerName = leaf.IPAddresses[0].String()
	default:
		return nil, fmt.Errorf("tls.cert: %s names no host; use a certificate that has a subjectAltName", certFile)
	}
	trust.RootCAs.AddCert(leaf)
	return trust, nil
}
