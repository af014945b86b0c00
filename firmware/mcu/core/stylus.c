#include "stylus.h"

enum {
	SERVO_PERIOD_MS = 20,
	/* A new width goes out this soon after the last pulse, so a press takes the same time wherever in the period it falls. */
	SERVO_SOONEST_MS = 5,
	/* Heat leaves with a time constant of 33 s. A coil's own is longer, so this errs on the hot side. */
	COOLING_BITS = 15,
	/* A touch that is beyond the budget by itself may start below this share of it. */
	COLD_DIVISOR = 16,
};

static uint32_t heating(uint8_t level, uint16_t ms)
{
	return (uint32_t)level * level * ms;
}

static void drive_solenoid(const struct stylus *s, struct spared *spared, struct slice *out)
{
	const struct settings *settings = &spared->settings;

	if (s->on_ms)
		out->level = s->on_ms <= settings->strike_ms ? settings->strike_level : settings->hold_level;
	spared->heat += heating(out->level, 1) - (spared->heat >> COOLING_BITS);
}

static void drive_servo(struct stylus *s, const struct settings *settings, struct slice *out)
{
	uint8_t beats = s->on_ms ? settings->servo_down_beats : settings->servo_up_beats;

	if (++s->pulse_age_ms >= (beats == s->pulse_beats ? SERVO_PERIOD_MS : SERVO_SOONEST_MS)) {
		s->pulse_age_ms = 0;
		s->pulse_beats = s->pulse_beats_left = beats;
	}
	out->high_beats = s->pulse_beats_left < BEATS ? s->pulse_beats_left : BEATS;
	s->pulse_beats_left -= out->high_beats;
}

void stylus_drive(struct stylus *s, struct spared *spared, bool down, struct slice *out)
{
	s->on_ms = down ? s->on_ms + 1 : 0;
	if (spared->settings.stylus == STYLUS_SOLENOID)
		drive_solenoid(s, spared, out);
	else if (spared->settings.stylus == STYLUS_SERVO)
		drive_servo(s, &spared->settings, out);
}

bool stylus_hot(const struct spared *spared, const struct timing *touch)
{
	const struct settings *s = &spared->settings;
	uint16_t strike_ms = touch->on_ms < s->strike_ms ? touch->on_ms : s->strike_ms;
	uint32_t cost;

	if (s->stylus != STYLUS_SOLENOID || spared->heat <= s->heat_budget / COLD_DIVISOR)
		return false;
	cost = touch->presses * (heating(s->strike_level, strike_ms) + heating(s->hold_level, touch->on_ms - strike_ms));
	return cost > s->heat_budget || spared->heat > s->heat_budget - cost;
}
