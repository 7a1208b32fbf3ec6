mod archives;
mod build;
mod damage;
mod limits;
mod names;
mod search;
mod wrapper;
