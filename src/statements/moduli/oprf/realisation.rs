//! Both parties of the OPRF, and their simulators.

use super::{
    attacks::{self, Attack, Question, recovered_key, testing_answer},
    boxes::{Dealt, FOprf, FTickets, Input, Output, QUERIES, masking},
};
use crate::{
    crypto::{
        codec::bits_of_trits,
        planes::{Bits, Trits},
    },
    model::{Abort, Hybrid, Party, Realisation, Session, Simulation, Variant},
    protocols::moduli::{
        circuits::{TRITS, WIDTH},
        modulus::{Digits, unit},
        oprf::{Answer, Client, Hint, Masking, Query, Server, Ticket, inverse, invertible},
    },
    statements::{
        moduli::setting::{PASSIVE_LABEL, figures, is_relaxed},
        transfers::roles,
    },
    uc::Tape,
};
use itertools::{Itertools, izip};

#[derive(Clone, Copy, Default)]
pub struct Oprf {
    reuses_a_ticket: bool,
    attack: Option<Attack>,
}

/// What the client has sent, and has heard in reply.
struct Exchange {
    query: Query,
    answer: Answer,
    hint: Hint,
}

impl Oprf {
    fn tickets(&self, session: &Session, dealt: &Dealt, is_servers: bool) -> Vec<Ticket> {
        let mut stock = dealt.tickets.clone();
        let ticket = |_| {
            if self.reuses_a_ticket {
                stock.clone_from(&dealt.tickets);
            }
            masking(session).ticket(&mut stock, is_servers)
        };
        (0..session.get(QUERIES)).map(ticket).collect()
    }

    /// The server's part until it has all queries.
    async fn listen(party: &Party, server: &Server) -> Result<Vec<Query>, Abort> {
        let ([_, client], mut queries) = (roles(party.session()), Vec::new());
        party.send(client, "key", &server.masked_key);
        for _ in 0..party.session().get(QUERIES) {
            let query = party.receive(client, "query").await?;
            party.check(
                masking(party.session()).fits(&query),
                "wrong-length",
                client,
            )?;
            queries.push(query);
        }
        Ok(queries)
    }

    /// The client's part. It returns the masked key too.
    async fn ask(
        &self,
        party: &Party,
        dealt: &Dealt,
        questions: &[Question],
    ) -> Result<(Bits, Vec<Exchange>), Abort> {
        let ([server, _], masking) = (roles(party.session()), masking(party.session()));
        let masked_key: Bits = party.receive(server, "key").await?;
        party.check(masked_key.len() == WIDTH, "wrong-length", server)?;
        let send = |(ticket, &Question { input, error })| {
            let (mut query, hint) = Client {
                masking,
                masked_key,
            }
            .ask(ticket, input);
            if masking == Masking::Added {
                query.share = query.share + error;
            }
            party.send(server, "query", &query);
            (query, hint)
        };
        let mut exchanges = Vec::new();
        for (query, hint) in izip!(self.tickets(party.session(), dealt, false), questions)
            .map(send)
            .collect_vec()
        {
            let answer: Answer = party.receive(server, "answer").await?;
            party.check(answer.is_whole(), "wrong-length", server)?;
            exchanges.push(Exchange {
                query,
                answer,
                hint,
            });
        }
        Ok((masked_key, exchanges))
    }

    /// Asks about zeros. What the answers differ by from those of the masked key are the server's errors.
    async fn against_server(
        &self,
        party: &Party,
        [servers, own]: [&Dealt; 2],
        simulation: &Simulation<FOprf>,
    ) -> Result<(), Abort> {
        let (session, corrupt, zero) = (
            party.session(),
            simulation.first_corrupt(),
            Bits::zero(WIDTH),
        );
        let (masked_key, exchanges) = self
            .ask(
                party,
                own,
                &vec![Question::honest(zero); session.get(QUERIES)],
            )
            .await?;
        let key = match masking(session) {
            Masking::Added => masked_key + servers.key_mask,
            Masking::Multiplied => masked_key.cyclic(&inverse(servers.key_mask)),
        };
        let (server, mut errors) = (
            Server::new(masking(session), key, servers.key_mask),
            Digits::default(),
        );
        for (ticket, Exchange { query, answer, .. }) in
            izip!(self.tickets(session, servers, true), exchanges)
        {
            let (due, hint) = server.open(ticket, &query);
            errors.push(answer.opened - due);
            errors.push(answer.share - hint.output(answer.opened));
        }
        simulation.input(
            corrupt,
            &Input {
                key,
                errors,
                ..Input::default()
            }
            .within_the_box(session, corrupt),
        );
        Ok(())
    }

    /// Serves with the key 1, reads the inputs off the queries, and fits its shares to the box's answers.
    async fn against_client(
        &self,
        party: &Party,
        [own, clients]: [&Dealt; 2],
        simulation: &Simulation<FOprf>,
    ) -> Result<(), Abort> {
        let (session, corrupt, masking) = (
            party.session(),
            simulation.first_corrupt(),
            masking(party.session()),
        );
        let server = Server::new(masking, unit(WIDTH, 0), own.key_mask);
        let (queries, client) = (
            Self::listen(party, &server).await?,
            Client {
                masking,
                masked_key: server.masked_key,
            },
        );
        let (mut extracted, mut hints) = (Input::default(), Vec::new());
        for (ticket, query) in izip!(self.tickets(session, clients, false), &queries) {
            let input = match masking {
                Masking::Added => query.input + ticket.input_mask,
                Masking::Multiplied => {
                    (query.input + ticket.pad).cyclic(&inverse(server.masked_key))
                }
            };
            let (due, hint) = client.ask(ticket, input);
            extracted.inputs.extend(input.entries());
            extracted.errors.push(query.share - due.share);
            hints.push(hint);
        }
        simulation.input(corrupt, &extracted.within_the_box(session, corrupt));
        let answers = simulation.output(corrupt).await?.answers;
        for (ticket, query, hint, answer) in izip!(
            self.tickets(session, own, true),
            &queries,
            hints,
            answers.chunks(TRITS)
        ) {
            let (opened, _) = server.open(ticket, query);
            party.send(
                corrupt,
                "answer",
                &Answer {
                    opened,
                    share: Trits::of(answer) - hint.output(opened),
                },
            );
        }
        Ok(())
    }
}

impl Realisation for Oprf {
    const NAME: &'static str = "oprf";
    const DESCRIPTION: &'static str =
        "A client learns the weak PRF from alternating moduli at its inputs, under a server's key.";
    const SWEEP: &'static [&'static str] = &["protocol=1,2"];

    type Functionality = FOprf;

    async fn party(&self, party: &Party, own: Input) -> Result<Output, Abort> {
        let (session, dealt) = (party.session(), party.call::<FTickets>(&()).await?);
        let [server, client] = roles(session);
        if party.me() == server {
            // Protocol 2 would give away a part of any other key.
            let is_hidden = masking(session) == Masking::Added || invertible(own.key) == own.key;
            party.check(is_hidden, "key-of-even-weight", None)?;
            let server = Server::new(masking(session), own.key, dealt.key_mask);
            for (ticket, query) in izip!(
                self.tickets(session, &dealt, true),
                Self::listen(party, &server).await?
            ) {
                let answer = match self.attack {
                    Some(_) => testing_answer(server.open(ticket, &query)),
                    None => server.answer(ticket, &query),
                };
                party.send(client, "answer", &answer);
            }
            return Ok(Output::default());
        }

        self.attack
            .inspect(|attack| attack.require_its_setting(session));
        let inputs = own.queries().collect_vec();
        let question = |(index, &input)| {
            self.attack.map_or(Question::honest(input), |attack| {
                attack.question(inputs[0], index)
            })
        };
        let questions = inputs.iter().enumerate().map(question).collect_vec();
        let (_, exchanges) = self.ask(party, &dealt, &questions).await?;
        let answers = exchanges
            .into_iter()
            .flat_map(|Exchange { answer, hint, .. }| hint.finish(&answer).entries())
            .collect_vec();
        let key = self.attack.map(|_| recovered_key(&questions, &answers));
        Ok(Output {
            answers,
            key: key.unwrap_or_default(),
        })
    }

    async fn simulate(&self, party: &Party, simulation: &Simulation<FOprf>) -> Result<(), Abort> {
        let ([server, client], call) =
            (roles(party.session()), party.begin::<FTickets>(&()).await?);
        let dealt = simulation.play(&call).outputs();
        call.finish().await?;
        let dealt = [&dealt[&server], &dealt[&client]];
        match party.me() == client {
            true => self.against_server(party, dealt, simulation).await,
            false => self.against_client(party, dealt, simulation).await,
        }
    }

    fn is_passive_with(session: &Session) -> bool {
        !is_relaxed(session)
    }

    fn vet(session: &Session) -> Result<Option<&'static str>, String> {
        Ok(Some(if is_relaxed(session) {
            "the paper's parameters"
        } else {
            PASSIVE_LABEL
        }))
    }

    fn figures(session: &Session) -> Vec<(&'static str, u64)> {
        let (masking, rng, mut stocks) = (
            masking(session),
            &mut Tape::from_seed(0).rng(),
            Default::default(),
        );
        masking.deal(masking.key_mask(rng), &mut stocks, rng);
        let dealt = stocks
            .iter()
            .map(|stock| stock.bits.len() + bits_of_trits(stock.trits.len()))
            .sum();
        // Table 8.
        let (query, printed) = if masking == Masking::Added {
            (512, 2092)
        } else {
            (256, 1836)
        };
        figures(
            [
                "dealt a query",
                "paper: key",
                "paper: query",
                "paper: answer",
                "paper: dealt",
            ],
            [dealt, 256, query, 385, printed],
        )
    }

    fn hybrids() -> Vec<Hybrid> {
        vec![Hybrid::of::<FTickets>()]
    }

    fn flaws() -> Vec<Variant<Self>> {
        vec![Variant::new(
            "ticket-used-twice",
            "Every query uses the dealer's first correlation, so the server learns how the inputs differ.",
            Self {
                reuses_a_ticket: true,
                attack: None,
            },
        )]
    }

    fn attacks(&self) -> Vec<Variant<Self>> {
        let variant = |(attack, party, name, description)| {
            Variant::new(
                name,
                description,
                Self {
                    attack: Some(attack),
                    ..*self
                },
            )
            .by(party)
        };
        attacks::ALL.map(variant).into()
    }
}
