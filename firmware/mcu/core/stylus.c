#include "stylus.h"

enum {
	SERVO_PERIOD_MS = 20,
	/* A new width goes out this soon after the last pulse, so a press takes the same time wherever in the period it falls. */
	SERVO_SOONEST_MS = 5,
};

static void drive_solenoid(const struct stylus *s, struct spared *spared, struct slice *out)
{
	const struct settings *settings = &spared->settings;

	if (s->on_ms)
		out->level = s->on_ms <= settings->strike_ms ? settings->strike_level : settings->hold_level;
	spared->heat += out->level;
	spared->heat -= spared->heat < settings->duty_level ? spared->heat : settings->duty_level;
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

bool stylus_hot(const struct spared *spared)
{
	return spared->settings.stylus == STYLUS_SOLENOID && spared->heat > spared->settings.heat_budget;
}
