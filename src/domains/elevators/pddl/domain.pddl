; Lifts and passengers. A numeral stands for a floor, or for the number of passengers in a lift.
(define (domain planlib-lifts)
  (:requirements :strips :typing :action-costs)
  (:types
    numeral person car - object
    slow-car fast-car - car)

  (:predicates
    (stands ?car - car ?floor - numeral)
    (carries ?car - car ?load - numeral)
    (waits ?who - person ?floor - numeral)
    (rides ?who - person ?car - car)
    ; These never change.
    (top ?floor - numeral) ; stated only if a load can be higher
    (stops ?car - car ?floor - numeral)
    (links ?car - car ?low ?high - numeral)
    (admits ?car - car ?fewer ?more - numeral))

  (:functions
    (fare ?car - car ?low ?high - numeral) - number
    (total-cost) - number)

  (:action move-up-slow
    :parameters (?car - slow-car ?from ?to - numeral)
    :precondition (and (links ?car ?from ?to) (stands ?car ?from))
    :effect (and (not (stands ?car ?from)) (stands ?car ?to) (increase (total-cost) (fare ?car ?from ?to))))

  (:action move-down-slow
    :parameters (?car - slow-car ?from ?to - numeral)
    :precondition (and (links ?car ?to ?from) (stands ?car ?from))
    :effect (and (not (stands ?car ?from)) (stands ?car ?to) (increase (total-cost) (fare ?car ?to ?from))))

  (:action move-up-fast
    :parameters (?car - fast-car ?from ?to - numeral)
    :precondition (and (links ?car ?from ?to) (stands ?car ?from))
    :effect (and (not (stands ?car ?from)) (stands ?car ?to) (increase (total-cost) (fare ?car ?from ?to))))

  (:action move-down-fast
    :parameters (?car - fast-car ?from ?to - numeral)
    :precondition (and (links ?car ?to ?from) (stands ?car ?from))
    :effect (and (not (stands ?car ?from)) (stands ?car ?to) (increase (total-cost) (fare ?car ?to ?from))))

  (:action board
    :parameters (?who - person ?car - car ?floor ?before ?after - numeral)
    :precondition (and (stops ?car ?floor) (admits ?car ?before ?after)
                       (stands ?car ?floor) (carries ?car ?before) (waits ?who ?floor))
    :effect (and (not (waits ?who ?floor)) (rides ?who ?car) (not (carries ?car ?before)) (carries ?car ?after)))

  (:action leave
    :parameters (?who - person ?car - car ?floor ?before ?after - numeral)
    :precondition (and (stops ?car ?floor) (admits ?car ?after ?before)
                       (stands ?car ?floor) (carries ?car ?before) (rides ?who ?car))
    :effect (and (not (rides ?who ?car)) (waits ?who ?floor) (not (carries ?car ?before)) (carries ?car ?after))))
