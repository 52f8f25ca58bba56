//! What one client has of the server's things, and what it is sent next.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use foothold_sim::CharacterId;
use foothold_sim::level::order::sort_by;
use glam::DVec3;

use super::agenda::Agenda;
use super::bits::Writer;
use super::catalog::{Catalog, Thing, Unsent};
use super::cues::{CueCoder, MAX_CUES, Timed};
use super::message::{Ack, MAX_MESSAGE_BYTES, PACKET_OVERHEAD, Receipt};
use super::packets::{Packets, Sent};
use super::reports::{Report, checksum};
use super::state::Key;
use super::stream::{Delivery, Outgoing};
use super::update::{Baseline, Entry, Header, MAX_PACKETS, MAX_VERSIONS, Moment, Number};
use super::{Frame, MAX_LEAD, PeerId, Setup, UPDATE_TICKS};

/// The most bytes that an update takes, and so the most that a client's budget may save up.
const BURST: f64 = (MAX_PACKETS * (MAX_MESSAGE_BYTES + PACKET_OVERHEAD)) as f64;
/// An entry of more bytes than this goes in the stream.
const MAX_ENTRY_BYTES: usize = 1000;
/// With more pieces than this waiting, the stream takes no large thing, and with 16 times as many no cues.
const MAX_BACKLOG: usize = 64;
/// A packet counts as lost once this many more have been sent.
const MAX_IN_FLIGHT: usize = 256;
/// However far away they are, other players are sent this often, and what has been spawned this soon.
const PLAYER_TICKS: Frame = 3 * UPDATE_TICKS;
const SPAWN_TICKS: Frame = 60;
/// The cues of NPCs that are sent less often than this are left out.
const CUE_TICKS: Frame = 10 * UPDATE_TICKS;

#[derive(Clone, Debug, Default)]
struct Known {
    acked: Option<Baseline>,
    /// When it was last sent, and how many times that has been since the acknowledged value was.
    sent: Option<Frame>,
    versions: usize,
    /// A report has it wrong, or what was last sent was lost.
    is_wrong: bool,
    /// Since when it has been waiting for room.
    due: Option<Frame>,
    /// It is in the stream, and has arrived once that has delivered so much.
    streamed: Option<(u64, Baseline)>,
}

#[derive(Clone, Debug)]
pub(super) struct View {
    own: CharacterId,
    pub since: Frame,
    known: BTreeMap<Number, Known>,
    agenda: Agenda,
    /// Where its player was when all that is on the agenda was last looked at.
    centre: Option<DVec3>,
    /// The things that made up the world when it began, and that it has yet to acknowledge.
    first_things: BTreeSet<Number>,
    /// Things that it has been sent and that are no more.
    removals: BTreeSet<Number>,
    /// By frame. They come before the server has reached that.
    reports: BTreeMap<Frame, Report>,
    in_flight: VecDeque<Sent>,
    next_packet: u64,
    stream: Outgoing,
    cue_coder: CueCoder,
    /// The bytes that it may be sent.
    credit: f64,
}

/// A thing that is ready to be sent.
struct Due {
    number: Number,
    /// Infinite for what is sent whatever the budget.
    priority: f64,
    /// What that gains with each tick of waiting.
    growth: f64,
}

/// What all the clients' updates are made from.
pub(super) struct Source<'a> {
    pub catalog: &'a Catalog,
    pub cues: &'a [Timed<CharacterId>],
    pub setup: &'a Setup,
    pub budget: f64,
}

impl View {
    pub fn new(own: CharacterId, catalog: &Catalog) -> Self {
        let (known, removals, reports, in_flight, stream, cue_coder) = Default::default();
        let (since, mut agenda) = (catalog.frame, Agenda::default());
        let things = catalog.things.iter().filter(|(_, thing)| thing.is_for(own));
        let first_things = things.map(|(&number, _)| number).inspect(|&number| agenda.add(number, since)).collect();
        Self {
            own,
            since,
            known,
            agenda,
            centre: None,
            first_things,
            removals,
            reports,
            in_flight,
            next_packet: 0,
            stream,
            cue_coder,
            credit: 0.0,
        }
    }

    /// Call after each refresh of the catalog.
    pub fn note_changes(&mut self, catalog: &Catalog) {
        catalog.stirred.iter().for_each(|&number| self.agenda.add(number, catalog.frame));
        for number in &catalog.removed {
            self.first_things.remove(number);
            if self.known.get(number).is_some_and(|known| known.sent.is_some()) {
                self.removals.insert(*number);
            } else {
                self.known.remove(number);
            }
        }
    }

    pub fn add_report(&mut self, report: Report, now: Frame) {
        if (now - MAX_LEAD..=now + MAX_LEAD).contains(&report.frame) {
            self.reports.insert(report.frame, report);
        }
    }

    pub fn acknowledge(&mut self, ack: &Ack) {
        let newest = self.in_flight.iter().find(|sent| sent.packet == ack.newest).map(|sent| sent.frame);
        for sent in std::mem::take(&mut self.in_flight) {
            // A client takes nothing older than the update that it has.
            if ack.has(sent.packet) || Some(sent.frame) < newest {
                self.settle(ack.has(sent.packet), sent);
            } else {
                self.in_flight.push_back(sent);
            }
        }
    }

    fn settle(&mut self, has_arrived: bool, sent: Sent) {
        let delivery = if has_arrived { Delivery::Done } else { Delivery::Due };
        sent.pieces.into_iter().for_each(|piece| self.stream.mark(piece, delivery));
        for (number, value) in sent.things {
            let Some(known) = self.known.get_mut(&number) else { continue };
            match value {
                Some(value) if has_arrived => known.acknowledge((sent.frame, value)),
                Some(_) if known.sent == Some(sent.frame) => {
                    known.is_wrong = true;
                    self.agenda.add(number, sent.frame);
                }
                None if has_arrived => drop((self.known.remove(&number), self.removals.remove(&number))),
                _ => {}
            }
        }
    }

    /// The messages of one update. `faults` gains the things that are too large for it.
    pub fn update(&mut self, source: &Source, receipt: Receipt, faults: &mut BTreeMap<Key, Unsent>) -> Vec<Vec<u8>> {
        let Source { catalog, setup, .. } = source;
        let (now, centre) = (Moment { frame: catalog.frame, rate: setup.rate() }, catalog.place_of(self.own));
        while self.in_flight.len() > MAX_IN_FLIGHT {
            self.in_flight.pop_front().into_iter().for_each(|sent| self.settle(false, sent));
        }
        let mut packets = Packets::default();
        self.read_reports(catalog, &mut packets);
        self.queue_cues(source, centre);
        let due = self.due_things(source, centre);
        self.credit = (self.credit + source.budget).clamp(-BURST, BURST);
        let is_whole = self.first_things.is_empty();
        let credit = if is_whole { self.credit } else { BURST };

        self.stream.due().take_while(|piece| packets.add_piece(piece)).for_each(drop);
        let unmetered = packets.large_piece_bytes();
        let is_due = |number: &&Number| self.known.get(number).is_some_and(|it| !it.is_streaming(&self.stream));
        self.removals.iter().filter(is_due).take(256).for_each(|&number| packets.add_removal(number));
        let mut cutoff = None;
        for Due { number, priority, growth } in due {
            let has_credit = priority.is_infinite() || ((packets.bytes() - unmetered) as f64) < credit;
            if cutoff.is_none() && !(has_credit && self.send(number, catalog, now, &mut packets, faults)) {
                cutoff = Some(priority);
            }
            // One that must wait is left alone until it is half way to winning a place.
            let wait = cutoff.filter(|_| is_whole).map_or(0.0, |cutoff| (cutoff - priority) / growth / 2.0);
            self.agenda.add(number, now.frame + (wait as Frame).clamp(UPDATE_TICKS, MAX_LEAD));
        }

        let header = Header { frame: now.frame, since: self.since, packet: self.next_packet, receipt, is_whole };
        let (messages, sent): (Vec<_>, Vec<_>) = packets.seal(header).unzip();
        sent.iter().flat_map(|sent| &sent.pieces).for_each(|&piece| self.stream.mark(piece, Delivery::Sent));
        self.next_packet += sent.len() as u64;
        self.in_flight.extend(sent);
        let bytes: usize = messages.iter().map(|message| message.len() + PACKET_OVERHEAD).sum();
        self.credit = if is_whole { self.credit - (bytes - unmetered) as f64 } else { 0.0 };
        messages
    }

    /// Returns false if the packets are full.
    fn send(
        &mut self,
        number: Number,
        catalog: &Catalog,
        now: Moment,
        packets: &mut Packets,
        faults: &mut BTreeMap<Key, Unsent>,
    ) -> bool {
        let (thing, known) = (&catalog.things[&number], self.known.entry(number).or_default());
        let Ok(value) = catalog.value(thing).map_err(|fault| faults.insert(thing.key, fault)) else { return true };
        let mut entry = Writer::default();
        Entry::write(&mut entry, now, thing.key, value, known.acked.as_ref().filter(|_| known.versions < MAX_VERSIONS));
        if entry.as_bytes().len() <= MAX_ENTRY_BYTES {
            if !packets.add_thing(number, entry, Some(value.clone())) {
                return false;
            }
        } else if self.stream.backlog() <= MAX_BACKLOG {
            let mut note = note_at(now.frame, true);
            note.unsigned(number.into(), 10);
            note.append(&entry);
            known.streamed = Some((self.stream.push(note.as_bytes()), (now.frame, value.clone())));
        } else {
            return true;
        }
        (known.sent, known.versions, known.is_wrong, known.due) = (Some(now.frame), known.versions + 1, false, None);
        true
    }

    /// Finds what the client had wrong, and denies what it has that the server does not.
    fn read_reports(&mut self, catalog: &Catalog, packets: &mut Packets) {
        for (frame, report) in self.reports.extract_if(..=catalog.frame, |_, _| true) {
            for (number, check) in report.checks() {
                let truth = catalog.things.get(&number).and_then(|thing| catalog.digest_at(thing, frame));
                if let (Some(known), Some(truth)) = (self.known.get_mut(&number), truth) {
                    // What has been sent since that frame has put it right already.
                    if check != checksum(Some(truth), frame) && known.sent < Some(frame) {
                        known.is_wrong = true;
                        self.agenda.add(number, frame);
                    }
                }
            }
            report
                .doubts
                .into_iter()
                .filter(|key| !catalog.numbers.contains_key(key))
                .for_each(|key| packets.deny(key));
        }
    }

    fn queue_cues(&mut self, source: &Source, centre: Option<DVec3>) {
        let wanted = source.cues.iter().filter_map(|cue| {
            let number = *source.catalog.numbers.get(&Key::Puppet(cue.1))?;
            let is_near = || source.setup.interval(centre, source.catalog.things[&number].place) <= CUE_TICKS;
            let is_known = self.known.get(&number).is_some_and(|known| known.sent.is_some());
            (is_known && (PeerId::of(cue.1).is_some() || is_near())).then_some((number, cue))
        });
        let wanted: Vec<_> = wanted.take(MAX_CUES).collect();
        if !wanted.is_empty() && self.stream.backlog() <= 16 * MAX_BACKLOG {
            let mut note = note_at(source.catalog.frame, false);
            self.cue_coder.write(&mut note, source.catalog.frame, &wanted);
            self.stream.push(note.as_bytes());
        }
    }

    /// The most pressing first. The others go back on the agenda, unless nothing is to be said of them until they stir.
    fn due_things(&mut self, Source { catalog, setup, .. }: &Source, centre: Option<DVec3>) -> Vec<Due> {
        let (frame, mut due) = (catalog.frame, Vec::new());
        let is_where_it_was = self.centre.zip(centre).map(|(old, new)| old.distance(new) < setup.near_distance / 2.0);
        let has_stayed = is_where_it_was.unwrap_or(self.centre == centre);
        self.centre = if has_stayed { self.centre } else { centre };
        for number in self.agenda.take(if has_stayed { frame } else { Frame::MAX }) {
            let Some(thing) = catalog.things.get(&number).filter(|thing| thing.is_for(self.own)) else { continue };
            let known = self.known.entry(number).or_default();
            if let Some((_, baseline)) = known.streamed.take_if(|(end, _)| *end <= self.stream.delivered()) {
                known.acknowledge(baseline);
            }
            if known.acked.is_some() || catalog.unsent.contains_key(&thing.key) {
                self.first_things.remove(&number);
            }
            let is_first = self.first_things.contains(&number);
            let (weight, interval) = weigh(thing, self.own, setup.interval(centre, thing.place));
            // Most things that wake far away do so as predicted, and reports find the others in time.
            known.is_wrong |= thing.has_woken && interval == UPDATE_TICKS;
            let is_stale = known.is_wrong || known.sent < Some(thing.surprised);
            let time = match known.sent {
                _ if is_first => frame,
                Some(sent) => sent + interval,
                None => thing.born + (interval - UPDATE_TICKS).min(SPAWN_TICKS),
            };
            if known.streamed.is_some() || is_first && !is_stale {
                self.agenda.add(number, frame + UPDATE_TICKS);
            } else if is_stale && time <= frame {
                let (waited, growth) =
                    (frame - *known.due.get_or_insert(frame) + UPDATE_TICKS, weight / interval as f64);
                due.push(Due { number, priority: growth * waited as f64, growth });
            } else if is_stale {
                // It may be coming nearer.
                self.agenda.add(number, time.min(frame + 2 * MAX_LEAD));
            }
        }
        sort_by(&mut due, |a, b| b.priority.total_cmp(&a.priority));
        due
    }
}

/// How much a thing matters beside others that have waited as long, and how often it may be sent.
/// A puppet takes few bytes, and stutters without them.
fn weigh(thing: &Thing, own: CharacterId, interval: Frame) -> (f64, Frame) {
    match thing.key {
        key if key == Key::Clock || key == Key::character(own) => (f64::INFINITY, interval),
        Key::Puppet(id) if PeerId::of(id).is_some() => (8.0, interval.min(PLAYER_TICKS)),
        Key::Puppet(_) => (2.0, interval),
        _ => (1.0, interval),
    }
}

/// The start of a note in the stream, which holds either one thing or some cues.
fn note_at(frame: Frame, is_thing: bool) -> Writer {
    let mut note = Writer::default();
    note.unsigned((frame / UPDATE_TICKS) as u64, 16);
    note.flag(is_thing);
    note
}

impl Known {
    fn acknowledge(&mut self, baseline: Baseline) {
        if self.acked.as_ref().is_none_or(|acked| acked.0 < baseline.0) {
            // At most one has gone with each update since.
            let later = (self.sent.unwrap_or(baseline.0) - baseline.0) / UPDATE_TICKS;
            (self.versions, self.acked) = (self.versions.min(later as usize), Some(baseline));
        }
    }

    fn is_streaming(&self, stream: &Outgoing) -> bool {
        self.streamed.as_ref().is_some_and(|(end, _)| *end > stream.delivered())
    }
}
