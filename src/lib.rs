//! Plan libraries.
