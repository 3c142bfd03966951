-- One row per review.
-- review_id: The review's id in this warehouse. It is the same in every workspace.
-- source_review_id: The source's own id for the review, if it gave one.
-- review_date: The day it was published, or the first of the month where only that is known.
-- language: The language that the source states. review_sentiment has the one it was read in.
-- title: Its title.
-- text: Its text, where the source has one box.
-- liked: What the guest liked, where the source asks.
-- disliked: What the guest disliked, where the source asks.
-- rating: The guest's overall rating, out of rating_scale.
-- rating_scale: The best possible rating.
-- trip_type: The kind of trip, in the source's words.
-- room_type: The room booked.
-- nights: Length of the stay.
-- helpful_votes: Readers who found it helpful.
-- author_review_count: Reviews that its author has written.
-- author_helpful_votes: Helpful votes for all of its author's reviews.
-- reply: The owner's reply.
-- reply_date: The day of the reply.
-- tip: The guest's room tip.
-- stay_date: When the guest came. Some sources give only the month.
-- author_country: Where its author is from.
-- tags: The source's other labels for the stay.
-- is_cut: True where the source gave only the start of the text.
-- is_translated: True where only a machine translation was seen.
-- original_language: The language that a translated review was written in.
-- sub_ratings: The guest's category ratings, by the source's name for each.
-- rating_of_5: The rating moved to a scale of 1 to 5, to compare sources.
-- traveller: trip_type as one of business, couple, family, friends and solo.
-- room_class: room_type as one of single, double, twin, triple, family, apartment, bungalow, other.
-- is_superior_room: True where room_type names a better room, such as superior, deluxe or a suite.
-- listing_id: The listing that the review is on. It is place_id unless places were merged.
select
    review_id, source_review_id, place_id, review_date, language, title, text, liked, disliked,
    rating, rating_scale, trip_type, room_type, nights, helpful_votes, author_review_count,
    author_helpful_votes, reply, reply_date, tip, stay_date, author_country, tags, is_cut,
    is_translated, original_language, sub_ratings, rating_of_5, traveller, room_class,
    is_superior_room, listing_id
from core.reviews
