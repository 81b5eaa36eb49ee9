#include "backends/cpu/workers.h"

#include "core/thread.h"

#include <limits.h>
#include <sched.h>

enum {
    /* A thread with nothing to do spins this long before it sleeps, and offers its core now and then. */
    SPIN_NANOSECONDS = 500000,
    YIELD_NANOSECONDS = 25000,
    PAUSES_PER_CLOCK_READING = 32,
    /* How often a worker that stands by looks whether its guests have stopped coming. */
    FIRST_STANDBY_NANOSECONDS = 250000,
    LAST_STANDBY_NANOSECONDS = 1000000,
    /* Each woken worker wakes this many more, so that no one thread pays for all. */
    WAKE_FAN_OUT = 2,
};

typedef struct seat {
    _Alignas(WEFT_LINE_PAIR) _Atomic uint32_t visits; /* odd while a guest is in it */
    _Atomic uint32_t recalls;                         /* rung to bring its worker back at once */
    uint32_t index;
    weft_worker_pool *pool;
    pthread_t worker;
} seat;

struct weft_worker_pool {
    _Atomic(weft_stream *) streams;
    _Atomic bool is_stopping;
    uint32_t seat_count, started_count;
    _Alignas(WEFT_LINE_PAIR) _Atomic uint32_t sleeper_count;
    _Atomic uint32_t bell;
    seat seats[];
};

typedef struct spinner {
    uint32_t turns;
    uint64_t start, last_yield;
} spinner;

/* Takes one turn, and returns false once it is time to sleep. Zero the spinner to start again. */
static bool spin(spinner *spinner) {
    weft_spin_pause();
    if (++spinner->turns % PAUSES_PER_CLOCK_READING)
        return true;
    uint64_t now = weft_nanoseconds();
    if (!spinner->start)
        spinner->start = spinner->last_yield = now;
    if (now - spinner->last_yield > YIELD_NANOSECONDS) {
        sched_yield();
        spinner->last_yield = now;
    }
    return now - spinner->start < SPIN_NANOSECONDS;
}

static void ring(_Atomic uint32_t *bell, int count) {
    atomic_fetch_add(bell, 1);
    weft_futex_wake(bell, count);
}

void weft_workers_announce(weft_worker_pool *pool, uint32_t unit_count) {
    if (atomic_load(&pool->sleeper_count))
        ring(&pool->bell, unit_count < WAKE_FAN_OUT ? (int)unit_count : WAKE_FAN_OUT);
}

static uint32_t count_offered_units(weft_worker_pool *pool) {
    uint32_t count = 0;
    for (weft_stream *stream = atomic_load(&pool->streams); stream; stream = stream->next_in_pool)
        count += weft_stamp_units(atomic_load(&stream->job.offer));
    return count;
}

static void sleep_until_announced(weft_worker_pool *pool) {
    uint32_t bell = atomic_load(&pool->bell);
    atomic_fetch_add(&pool->sleeper_count, 1);
    if (!count_offered_units(pool) && !atomic_load(&pool->is_stopping))
        weft_futex_wait(&pool->bell, bell, WEFT_FOREVER);
    atomic_fetch_sub(&pool->sleeper_count, 1);
    uint32_t unit_count = count_offered_units(pool);
    if (unit_count > 1)
        weft_workers_announce(pool, unit_count - 1);
}

static bool work_on_all_streams(const seat *own, bool leaves_guests_alone) {
    bool saw_work = false;
    weft_stream *stream = atomic_load_explicit(&own->pool->streams, memory_order_acquire);
    for (; stream; stream = stream->next_in_pool) {
        weft_stamp offer = atomic_load_explicit(&stream->job.offer, memory_order_acquire);
        if (!weft_stamp_units(offer) || (leaves_guests_alone && atomic_load(&stream->guest_count)))
            continue;
        saw_work = true;
        if (weft_job_work(&stream->job, offer, own->index, true))
            weft_stream_finish_task(stream);
    }
    return saw_work;
}

/* Naps until the seat is empty and has had no guest for a while, and returns its count of visits then. */
static uint32_t stand_by(seat *own) {
    for (uint64_t nap = FIRST_STANDBY_NANOSECONDS;; nap *= nap < LAST_STANDBY_NANOSECONDS ? 2 : 1) {
        uint32_t recalls = atomic_load(&own->recalls), visits = atomic_load(&own->visits);
        if (atomic_load(&own->pool->is_stopping))
            return visits;
        weft_futex_wait(&own->recalls, recalls, nap);
        uint32_t now = atomic_load(&own->visits);
        if (now % 2 == 0 && (now == visits || atomic_load(&own->recalls) != recalls))
            return now;
        /* Guests may fill every seat for ever, and must not starve the streams that nobody waits for. */
        work_on_all_streams(own, true);
    }
}

static void *run_worker(void *context) {
    seat *own = context;
    weft_worker_pool *pool = own->pool;
    uint32_t known_visits = 0;
    spinner idle = {0};
    sleep_until_announced(pool);
    while (!atomic_load_explicit(&pool->is_stopping, memory_order_relaxed)) {
        if (atomic_load_explicit(&own->visits, memory_order_relaxed) != known_visits) {
            known_visits = stand_by(own);
            sleep_until_announced(pool);
        } else if (!work_on_all_streams(own, false)) {
            if (spin(&idle))
                continue;
            sleep_until_announced(pool);
        }
        idle = (spinner){0};
    }
    return NULL;
}

weft_status weft_workers_create(uint32_t seat_count, weft_worker_pool **created) {
    weft_worker_pool *pool = weft_heap_allocate_lines(sizeof *pool + seat_count * sizeof(seat));
    if (!pool)
        return WEFT_ERROR_MEMORY;
    pool->seat_count = seat_count;
    for (; pool->started_count < seat_count; pool->started_count++) {
        seat *next = &pool->seats[pool->started_count];
        next->index = pool->started_count;
        next->pool = pool;
        weft_status status = weft_thread_start("weft worker", run_worker, next, &next->worker);
        if (status != WEFT_OK) {
            weft_workers_destroy(pool);
            return status;
        }
    }
    *created = pool;
    return WEFT_OK;
}

void weft_workers_destroy(weft_worker_pool *pool) {
    atomic_store(&pool->is_stopping, true);
    ring(&pool->bell, INT_MAX);
    for (uint32_t i = 0; i < pool->started_count; i++)
        ring(&pool->seats[i].recalls, 1);
    for (uint32_t i = 0; i < pool->started_count; i++)
        pthread_join(pool->seats[i].worker, NULL);
    for (weft_stream *stream = pool->streams, *next = NULL; stream; stream = next) {
        next = stream->next_in_pool;
        weft_stream_destroy(stream);
    }
    weft_heap_free(pool);
}

weft_status weft_workers_take_stream(weft_worker_pool *pool, weft_stream **stream) {
    for (*stream = atomic_load(&pool->streams); *stream; *stream = (*stream)->next_in_pool)
        if (!atomic_load(&(*stream)->is_taken) && !atomic_exchange(&(*stream)->is_taken, true))
            return WEFT_OK;
    WEFT_TRY(weft_stream_create(pool, pool->seat_count, stream));
    (*stream)->is_taken = true;
    (*stream)->next_in_pool = atomic_load(&pool->streams);
    while (!atomic_compare_exchange_weak(&pool->streams, &(*stream)->next_in_pool, *stream)) {
    }
    return WEFT_OK;
}

void weft_workers_return_stream(weft_stream *stream) {
    weft_stream_stop_host_thread(stream);
    atomic_store(&stream->is_taken, false);
}

/* A guest keeps to its last seat, and so to the memory of that share. NULL if all are taken. */
static seat *take_seat(weft_worker_pool *pool) {
    static _Thread_local uint32_t usual;
    for (uint32_t step = 0; step < pool->seat_count; step++) {
        seat *candidate = &pool->seats[(usual + step) % pool->seat_count];
        uint32_t visits = atomic_load_explicit(&candidate->visits, memory_order_relaxed);
        if (visits % 2 == 0 && atomic_compare_exchange_strong(&candidate->visits, &visits, visits + 1)) {
            usual = candidate->index;
            return candidate;
        }
    }
    return NULL;
}

/* Among other guests, who keep to their own streams, there is nobody to leave a share for. */
static bool should_be_patient(const seat *own, weft_stamp offer) {
    if (!own || own->index >= weft_stamp_units(offer))
        return false;
    const seat *neighbour = &own->pool->seats[(own->index + 1) % own->pool->seat_count];
    return atomic_load_explicit(&neighbour->visits, memory_order_relaxed) % 2 == 0;
}

static void leave_seat(seat *own) {
    uint32_t visits = atomic_load_explicit(&own->visits, memory_order_relaxed);
    atomic_store_explicit(&own->visits, visits + 1, memory_order_release);
}

/* What the guest is waiting for may need the seat's worker. */
static void hand_seat_back(seat **own) {
    if (!*own)
        return;
    leave_seat(*own);
    ring(&(*own)->recalls, 1);
    *own = NULL;
}

/* Returns early if it runs out of things to do for so long that it should sleep. */
static void help_until(weft_stream_point point, weft_wait_mode mode) {
    weft_stream *stream = point.stream;
    seat *own = take_seat(stream->pool);
    for (spinner idle = {0};;) {
        /* In this order, so as never to start on a job that comes after the point. */
        weft_stamp offer = atomic_load_explicit(&stream->job.offer, memory_order_acquire);
        if (weft_stream_has_reached(point))
            break;
        if (weft_stamp_units(offer)) {
            own = own ? own : take_seat(stream->pool);
            if (weft_job_work(&stream->job, offer, own ? own->index : 0, should_be_patient(own, offer)))
                weft_stream_finish_task(stream);
            idle = (spinner){0};
            continue;
        }
        bool is_bored = !spin(&idle);
        if (is_bored || atomic_load_explicit(&stream->is_parked, memory_order_relaxed))
            hand_seat_back(&own);
        if (is_bored && mode != WEFT_WAIT_SPIN)
            break;
    }
    if (own)
        leave_seat(own);
}

void weft_workers_wait(weft_stream_point point, weft_wait_mode mode) {
    if (weft_stream_has_reached(point))
        return;
    /* A host function may be on a driver's thread, which is no place for kernels. */
    if (mode != WEFT_WAIT_SLEEP && !weft_is_in_host_function()) {
        atomic_fetch_add_explicit(&point.stream->guest_count, 1, memory_order_relaxed);
        help_until(point, mode);
        atomic_fetch_sub_explicit(&point.stream->guest_count, 1, memory_order_relaxed);
    }
    weft_stream_sleep_until(point);
}
