// Package e2e holds the tests that run the real binary against the virtual
// bench, and check what callers were told against what the phone felt.
package e2e
