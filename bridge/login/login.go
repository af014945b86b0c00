// Package login says what a rig's broker login is, and which topics it opens.
// Storing logins is left to the ledger, and enforcing them to a broker.
package login

import (
	"crypto/rand"
	"crypto/sha512"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/robothand/robothand/action"
	"github.com/robothand/robothand/bridge/topics"
)

// Rig is a stored login.
type Rig struct {
	action.Device
	Hash string
}

// Username is the name that a device's rig logs in with. An id has no dot.
func Username(device action.Device) string { return device.Org + "." + device.ID }

// Device undoes Username.
func Device(username string) (device action.Device, ok bool) {
	device.Org, device.ID, _ = strings.Cut(username, ".")
	return device, device.Validate() == nil
}

const (
	saltBytes  = 12
	hashPrefix = "$6$"
)

// NewHash hashes a long random password, in a form that Mosquitto's password file takes.
func NewHash(password string) string { return hash(password, []byte(rand.Text()[:saltBytes])) }

func hash(password string, salt []byte) string {
	sum := sha512.Sum512(append([]byte(password), salt...))
	return hashPrefix + base64.StdEncoding.EncodeToString(salt) + "$" + base64.StdEncoding.EncodeToString(sum[:])
}

// Matches reports whether stored is a hash of password.
func Matches(stored, password string) bool {
	text, _, _ := strings.Cut(strings.TrimPrefix(stored, hashPrefix), "$")
	salt, err := base64.StdEncoding.DecodeString(text)
	return err == nil && subtle.ConstantTimeCompare([]byte(hash(password, salt)), []byte(stored)) == 1
}

// MosquittoFiles writes a password file and an access list that let the ledgers
// reach every rig, and each rig its own topics alone.
func MosquittoFiles(ledgerUsername, ledgerPassword string, rigs []Rig) (passwords, access string) {
	var users, rules strings.Builder
	fmt.Fprintf(&users, "%s:%s\n", ledgerUsername, NewHash(ledgerPassword))
	fmt.Fprintf(&rules, "user %s\ntopic readwrite %s#\n", ledgerUsername, topics.Root)
	for _, rig := range rigs {
		fmt.Fprintf(&users, "%s:%s\n", Username(rig.Device), rig.Hash)
		fmt.Fprintf(&rules, "\nuser %s\n", Username(rig.Device))
		for _, topic := range topics.FromRig(rig.Device) {
			fmt.Fprintf(&rules, "topic write %s\n", topic)
		}
		for _, topic := range topics.ToRig(rig.Device) {
			fmt.Fprintf(&rules, "topic read %s\n", topic)
		}
	}
	return users.String(), rules.String()
}
