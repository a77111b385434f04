const NAME = "open-key";
const BOX = "F_OPRF";
const CORRUPTIBLE = [2];

// P1 has a key, and P2 has four inputs.
fn random_input(box, party) {
    let bits = [];
    for place in 0..(if party == 1 { 12 } else { 48 }) { bits.push(box.random_bit()); }
    bits
}

// P2 gets the PRF at each of its inputs, and nothing else.
fn functionality(box) {
    box.output(2, answers(box.input(1), box.input(2)));
}

fn protocol(party, input) {
    if party.me == 1 { party.send(2, "key", input); } else { answers(party.receive(1, "key"), input) }
}

// Plays P1.
fn simulator(party, sim) {
    // Your answer goes here. This one asks about zeros, and guesses.
    let zeros = [];
    zeros.pad(48, false);
    sim.input(2, zeros);
    party.send(2, "key", unit(0));
}

fn answers(key, inputs) {
    let b = [
        [0, 1, 0, 2, 1, 1, 0, 0, 0, 0, 1, 2],
        [1, 0, 0, 2, 2, 1, 1, 0, 0, 1, 0, 0],
        [2, 1, 1, 0, 0, 1, 1, 2, 2, 1, 0, 2],
        [1, 2, 1, 2, 0, 0, 0, 1, 1, 0, 2, 1],
    ];
    let all = [];
    for query in 0..4 {
        let w = unit(-1);
        for i in 0..12 {
            if key[i] { for j in 0..12 { w[(i + j) % 12] ^= inputs[12 * query + j]; } }
        }
        for row in b {
            let sum = 0;
            for place in 0..12 { if w[place] { sum += row[place]; } }
            all.push(trit(sum));
        }
    }
    all
}

fn unit(place) {
    let bits = [];
    for other in 0..12 { bits.push(other == place); }
    bits
}

// Gaussian elimination. It returns one bit for each column, and fails if the columns are not independent.
fn solve(columns, target) {
    columns.push(target);
    let width = columns.len() - 1;
    let pivots = [];
    for j in 0..width {
        let column = columns[j];
        let pivot = -1;
        for row in 0..column.len() { if column[row] != 0 && !(row in pivots) { pivot = row; } }
        if pivot < 0 { throw "the columns are not independent"; }
        pivots.push(pivot);
        for later in j + 1..=width {
            let weight = columns[later][pivot] * column[pivot];
            for row in 0..column.len() { columns[later][row] -= weight * column[row]; }
            columns[later][pivot] = weight;
        }
    }
    let bits = [];
    for pivot in pivots { bits.push(columns[width][pivot] == 1); }
    bits
}
