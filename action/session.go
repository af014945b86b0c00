package action

import "time"

// Pass stands in for an API key until it expires.
type Pass struct {
	Token     string    `json:"token" doc:"Send it as the bearer, in place of the key."`
	ExpiresAt time.Time `json:"expiresAt"`
}

// Identity is whoever is calling, and what they may do.
type Identity struct {
	OrgID string `json:"orgId"`
	Grant
}
