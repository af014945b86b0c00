// Package packaging holds the Debian package's files, and the tests of them and of an installed robothand.
package packaging
